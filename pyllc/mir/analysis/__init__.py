"""Questions about machine IR: control flow, known bits, addresses and aliasing."""
