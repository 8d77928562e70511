use: use.c
	$(CC) -o $@ $< $(shell pkg-config --cflags --libs devcheck)
