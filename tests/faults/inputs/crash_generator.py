"""Sends the code generator SIGSEGV while it serves, and prints its last message."""

import signal
import socket
import struct
import subprocess
import sys

ours, theirs = socket.socketpair()
generator = subprocess.Popen(["falx-codegen", "--serve"], stdin=theirs.fileno())
theirs.close()
replies = ours.makefile("rb")

# Once it has refused an empty request, it has its handlers.
ours.sendall(struct.pack("Q", 0))
replies.read(struct.unpack("Q", replies.read(8))[0])
generator.send_signal(signal.SIGSEGV)
sys.stdout.buffer.write(replies.read())
generator.wait()
