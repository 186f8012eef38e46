/* Linked into the programs that are checked for leaks, so that no Vulkan driver or layer is ever unloaded.
 *
 * Lavapipe keeps a few blocks in its static variables. Once it is unloaded nothing points at them, and
 * LeakSanitizer reports them with no name that a suppression could tell from our own. */
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
