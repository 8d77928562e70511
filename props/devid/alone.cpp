#include "props/devid/alone.c" // NOLINT(bugprone-suspicious-include): one text, two languages
