#ifdef __cplusplus
extern "C"
#endif
/* Writes eight characters, as in 01:30:00. */
void write_duration(int seconds, char *text);
