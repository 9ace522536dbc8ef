#include "probe/driver.h"

#include "base/path.h"
#include "model/version.h"

#include <dlfcn.h>
#include <string.h>

enum { STATUS_STUB_LIBRARY = 34, STATUS_NO_DEVICE = 100 };
enum { ATTRIBUTE_SM_MAJOR = 75, ATTRIBUTE_SM_MINOR = 76 };

static const char *meaning_of(int status)
{
    switch (status) {
    case 2:
        return "the GPU is out of memory; CUDA_VISIBLE_DEVICES can leave a busy one out";
    case STATUS_STUB_LIBRARY:
        return "a link-time stub was loaded in place of the driver; take the stubs folder off "
               "LD_LIBRARY_PATH";
    case 35:
        return "the driver is too old";
    case 46:
        return "the GPU is busy or reserved; CUDA_VISIBLE_DEVICES can leave it out";
    case STATUS_NO_DEVICE:
        return "the driver sees no GPU";
    case 209:
        return "there is no code for this GPU";
    case 222:
        return "the driver is too old for this toolkit's PTX";
    case 803:
    case 804:
        return "libcuda does not match the kernel module; a reboot usually cures that";
    default:
        return NULL;
    }
}

struct error *driver_check(const struct driver *driver, const char *call, int status)
{
    if (!status)
        return NULL;
    int (*get_name)(int, const char **);
    const char *name = NULL, *meaning = meaning_of(status);
    if (library_bind(driver->probe, driver->library, "cuGetErrorName", &get_name,
                     sizeof get_name) ||
        get_name(status, &name))
        name = NULL;
    return PROBE_FAILURE(driver->probe, "%s gave error %d%s%s%s%s", call, status, name ? " " : "",
                         name ? name : "", meaning ? ": " : "", meaning ? meaning : "");
}

static const char *library_path(struct arena *arena, const struct driver *driver)
{
    Dl_info where;
    return dladdr(dlsym(driver->library, "cuInit"), &where) ? path_real(arena, where.dli_fname)
                                                            : NULL;
}

/* The library's file is named after the driver, except under WSL, where only NVML knows. */
static const char *driver_version(const struct driver *driver)
{
    struct arena *arena = driver->probe->arena;
    const char *version = library_file_version(arena, library_path(arena, driver));
    if (version && version_part(version, 0) >= 100)
        return version;
    void *library;
    struct {
        int (*init)(void);
        int (*version)(char *text, unsigned length);
    } nvml;
    char text[96] = "";
    if (library_open(driver->probe, "libnvidia-ml.so.1", &library) ||
        library_bind(driver->probe, library, "nvmlInit_v2 nvmlSystemGetDriverVersion", &nvml,
                     sizeof nvml) ||
        nvml.init() || nvml.version(text, sizeof text - 1))
        return NULL;
    return version_prefix(arena, text);
}

static struct error *no_gpu(struct probe *probe, const char *reason)
{
    json_object_set_new(probe->answer, "no_gpu", json_true());
    return PROBE_FAILURE(probe, "%s", reason);
}

struct error *driver_start(struct probe *probe, struct driver *driver)
{
    *driver = (struct driver){.probe = probe};
    struct error *error = library_open(probe, "libcuda.so.1", &driver->library);
    if (error)
        return strstr(error->message, "libcuda.so.1: libcuda.so.1: cannot open")
                   ? no_gpu(probe, "no NVIDIA driver was found")
                   : error;
    TRY(library_bind(probe, driver->library, "cuInit cuDriverGetVersion", &driver->call,
                     2 * sizeof(void *)));
    int cuda = 0;
    probe_step(probe, "starting the driver");
    if (!driver->call.version(&cuda) && cuda > 0)
        json_object_set_new(probe->answer, "cuda", json_text(cuda_from_number(probe->arena, cuda)));
    int status = driver->call.init(0);
    /* Container builds link the stub in the driver's place, which hides nothing if there is none.
     */
    if (status == STATUS_STUB_LIBRARY && !path_exists("/dev/nvidiactl") && !path_exists("/dev/dxg"))
        return no_gpu(probe, "there is no NVIDIA driver, only a link-time stub of it");
    if (status == STATUS_NO_DEVICE)
        return no_gpu(probe, meaning_of(status));
    TRY(driver_check(driver, "cuInit", status));
    TRY(library_bind(probe, driver->library,
                     "cuInit cuDriverGetVersion cuDeviceGetCount cuDeviceGet cuDeviceGetName "
                     "cuDeviceGetAttribute",
                     &driver->call, sizeof driver->call));
    TRY(driver_check(driver, "cuDeviceGetCount", driver->call.device_count(&driver->device_count)));
    return driver->device_count > 0 ? NULL : no_gpu(probe, meaning_of(STATUS_NO_DEVICE));
}

struct error *driver_device(const struct driver *driver, int ordinal, struct device *device)
{
    const struct driver_calls *call = &driver->call;
    char name[256] = "";
    int major = 0, minor = 0;
    TRY(driver_check(driver, "cuDeviceGet", call->device(&device->handle, ordinal)));
    TRY(driver_check(driver, "cuDeviceGetName",
                     call->device_name(name, sizeof name - 1, device->handle)));
    TRY(driver_check(driver, "cuDeviceGetAttribute",
                     call->device_attribute(&major, ATTRIBUTE_SM_MAJOR, device->handle)));
    TRY(driver_check(driver, "cuDeviceGetAttribute",
                     call->device_attribute(&minor, ATTRIBUTE_SM_MINOR, device->handle)));
    device->name = str_copy(driver->probe->arena, name);
    device->sm = major * 10 + minor;
    return NULL;
}

struct error *probe_devices(struct probe *probe)
{
    struct driver driver;
    struct error *error = driver_start(probe, &driver);
    if (json_object_get(probe->answer, "cuda"))
        json_object_set_new(probe->answer, "driver", json_text(driver_version(&driver)));
    TRY(error);
    probe_step(probe, "listing the GPUs");
    json_t *gpus = json_array();
    for (int ordinal = 0; ordinal < driver.device_count; ordinal++) {
        struct device device = {0};
        TRY(driver_device(&driver, ordinal, &device));
        json_array_append_new(gpus,
                              json_pack("{sosi}", "name", json_text(device.name), "sm", device.sm));
    }
    json_object_set_new(probe->answer, "gpus", gpus);
    return NULL;
}
