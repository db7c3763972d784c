"""Xtensa: the ESP8266 and the ESP32 family, with the call0 and windowed ABIs as GCC has them."""
