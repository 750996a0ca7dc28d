int offset(void) { return 1; }
