#include "tests/ref/id/alone.c" // NOLINT(bugprone-suspicious-include): one text, two languages
