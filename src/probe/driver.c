#include "probe/driver.h"

#include "base/path.h"
#include "model/version.h"

#include <dlfcn.h>
#include <string.h>

enum { STATUS_STUB_LIBRARY = 34, STATUS_NO_DEVICE = 100 };
enum { STATUS_MPS_HAS_MOST_CLIENTS = 808, STATUS_MPS_HAS_MOST_CONNECTIONS = 809 };
enum { ATTRIBUTE_SM_MAJOR = 75, ATTRIBUTE_SM_MINOR = 76 };

/* As the loader found it, or NULL. */
static const char *loaded_name(const struct driver *driver)
{
    Dl_info where;
    return dladdr(dlsym(driver->library, "cuInit"), &where) ? where.dli_fname : NULL;
}

static const char *library_path(const struct driver *driver)
{
    const char *name = loaded_name(driver);
    return name ? path_real(driver->probe->arena, name) : NULL;
}

/* NVIDIA's folder is compat, and conda-forge's cuda-compat. */
static bool is_compat(const char *path)
{
    return path && strstr(path, "compat");
}

/* cuda-compat's libcuda differs from the kernel module by design, so no reboot helps. */
static const char *compat_advice(const struct driver *driver, const char *path, const char *problem)
{
    struct arena *arena = driver->probe->arena;
    const char *folder = path ? path_parent(arena, loaded_name(driver)) : NULL;
    bool is_of_stack = folder && path_first(arena, path_parent(arena, folder), "stack.json");
    return str_format(arena, "%s %s; %s", path ? path : "libcuda", problem,
                      is_of_stack ? "switch to a stack without cuda-compat"
                                  : "take its folder off LD_LIBRARY_PATH, or remove cuda-compat");
}

static const char *meaning_of(const struct driver *driver, int status)
{
    const char *path = library_path(driver);
    switch (status) {
    case STATUS_STUB_LIBRARY:
        return "a link-time stub was loaded in place of the driver; take the stubs folder off "
               "LD_LIBRARY_PATH";
    case 35:
        return "the driver is too old";
    case 209:
        return "there is no code for this GPU";
    case 221:
        return "the driver's PTX compiler, libnvidia-ptxjitcompiler, is missing";
    case 222:
        return "the driver is too old for this toolkit's PTX";
    case 802:
        return "these GPUs are joined by NVSwitch, and the fabric manager is not running; an "
               "administrator must start nvidia-fabricmanager, of the driver's own version";
    case 803:
        return is_compat(path)
                   ? compat_advice(driver, path, "does not accept the kernel's driver")
                   : "libcuda does not match the kernel module; a reboot usually cures that";
    case 804:
        /* An upgraded driver's own libcuda gives this too, until the reboot. */
        return str_starts(path, "/usr/lib") && !is_compat(path)
                   ? "libcuda is newer than the kernel module; reboot if the driver was just "
                     "upgraded, and in a container remove cuda-compat"
                   : compat_advice(
                         driver, path,
                         "is newer than the kernel module, which this GPU does not allow");
    default:
        return NULL;
    }
}

void driver_note_busy(struct probe *probe, int status)
{
    if (status == STATUS_OUT_OF_MEMORY)
        json_object_set_new(probe->answer, "busy", json_text("full"));
    if (status == STATUS_UNAVAILABLE || status == STATUS_MPS_HAS_MOST_CLIENTS ||
        status == STATUS_MPS_HAS_MOST_CONNECTIONS)
        json_object_set_new(probe->answer, "busy", json_text("reserved"));
}

struct error *driver_check(const struct driver *driver, const char *call, int status)
{
    if (!status)
        return NULL;
    driver_note_busy(driver->probe, status);
    int (*get_name)(int, const char **);
    const char *name = NULL, *meaning = meaning_of(driver, status);
    if (library_bind(driver->probe, driver->library, "cuGetErrorName", &get_name,
                     sizeof get_name) ||
        get_name(status, &name))
        name = NULL;
    return PROBE_FAILURE(driver->probe, "%s gave error %d%s%s%s%s", call, status, name ? " " : "",
                         name ? name : "", meaning ? ": " : "", meaning ? meaning : "");
}

/* The library's file is named after the driver, except under WSL, where only NVML knows. */
static const char *driver_version(const struct driver *driver)
{
    struct arena *arena = driver->probe->arena;
    const char *version = library_file_version(arena, library_path(driver));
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

static struct error *start(struct probe *probe, struct driver *driver)
{
    static const char unseen[] = "the driver sees no GPU";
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
    /* Container builds link the stub in the driver's place, which hides nothing if there
     * is none. */
    if (status == STATUS_STUB_LIBRARY && !path_exists("/dev/nvidiactl") && !path_exists("/dev/dxg"))
        return no_gpu(probe, "there is no NVIDIA driver, only a link-time stub of it");
    if (status == STATUS_NO_DEVICE)
        return no_gpu(probe, unseen);
    if (status == STATUS_UNAVAILABLE)
        return no_gpu(probe, "every GPU is reserved");
    TRY(driver_check(driver, "cuInit", status));
    TRY(library_bind(probe, driver->library,
                     "cuInit cuDriverGetVersion cuDeviceGetCount cuDeviceGet cuDeviceGetName "
                     "cuDeviceGetAttribute",
                     &driver->call, sizeof driver->call));
    TRY(driver_check(driver, "cuDeviceGetCount", driver->call.device_count(&driver->device_count)));
    return driver->device_count > 0 ? NULL : no_gpu(probe, unseen);
}

struct error *driver_start(struct probe *probe)
{
    if (probe->driver)
        return NULL;
    struct driver *driver = ARENA_NEW(probe->arena, struct driver);
    struct error *error = start(probe, driver);
    if (json_object_get(probe->answer, "cuda"))
        json_object_set_new(probe->answer, "driver", json_text(driver_version(driver)));
    probe->driver = error ? NULL : driver;
    return error;
}

static struct error *list_device(const struct driver *driver, int ordinal, json_t *gpus)
{
    const struct driver_calls *call = &driver->call;
    char name[256] = "";
    int device = 0, major = 0, minor = 0;
    TRY(driver_check(driver, "cuDeviceGet", call->device(&device, ordinal)));
    TRY(driver_check(driver, "cuDeviceGetName", call->device_name(name, sizeof name - 1, device)));
    TRY(driver_check(driver, "cuDeviceGetAttribute",
                     call->device_attribute(&major, ATTRIBUTE_SM_MAJOR, device)));
    TRY(driver_check(driver, "cuDeviceGetAttribute",
                     call->device_attribute(&minor, ATTRIBUTE_SM_MINOR, device)));
    json_array_append_new(gpus,
                          json_pack("{sosi}", "name", json_text(name), "sm", major * 10 + minor));
    return NULL;
}

/* Answer: {"cuda", "driver", "gpus": [{"name", "sm"}]}. It must be the first job to need the
 * driver. */
struct error *probe_devices(struct probe *probe)
{
    TRY(driver_start(probe));
    probe_step(probe, "listing the GPUs");
    json_t *gpus = json_array();
    for (int ordinal = 0; ordinal < probe->driver->device_count; ordinal++)
        TRY(list_device(probe->driver, ordinal, gpus));
    json_object_set_new(probe->answer, "gpus", gpus);
    return NULL;
}
