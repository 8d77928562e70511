/* A user's own tool, for either runtime to load as it starts. */
#include <stdbool.h>
#include <stdio.h>

int InitializeInjection(void);
int InitializeInjection(void)
{
    return puts("the user's tool has started") > 0;
}

bool OnLoad(void);
bool OnLoad(void)
{
    return puts("the user's tool has started") > 0;
}
