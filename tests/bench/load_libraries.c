/* Does only what no kernel test can avoid: loads each library, and asks the runtime its version. */
#include <dlfcn.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        void *library = dlopen(argv[i], RTLD_NOW);
        if (!library)
            return 1;
        int version;
        int (*get_version)(int *) = (int (*)(int *))dlsym(library, "cudaRuntimeGetVersion");
        if (get_version && i == 1)
            get_version(&version);
    }
    _exit(0);
}
