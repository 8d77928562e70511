/* A library for CUDA_INJECTION64_PATH, which counts how often the driver starts it. */
int injections;

int InitializeInjection(void);
int InitializeInjection(void)
{
    injections++;
    return 1;
}
