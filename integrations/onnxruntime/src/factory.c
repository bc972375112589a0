/* The plug-in's two entry points, and the factory that offers the provider for the CPU. */
#include "provider.h"

#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

/* NOLINTBEGIN(readability-identifier-naming): ONNX Runtime looks for these names. */
EXPORTED OrtStatus *CreateEpFactories(const char *registered_name, const OrtApiBase *api,
                                      const OrtLogger *logger, OrtEpFactory **factories,
                                      size_t capacity, size_t *count);
EXPORTED OrtStatus *ReleaseEpFactory(OrtEpFactory *factory);
/* NOLINTEND(readability-identifier-naming) */

static const char *get_name(const OrtEpFactory *factory)
{
    (void)factory;
    return PROVIDER_NAME;
}

static const char *get_vendor(const OrtEpFactory *factory)
{
    (void)factory;
    return "arm_compute_c";
}

static uint32_t get_vendor_id(const OrtEpFactory *factory)
{
    (void)factory;
    return 0;
}

static const char *get_version(const OrtEpFactory *factory)
{
    (void)factory;
    return PROVIDER_VERSION;
}

static OrtStatus *get_devices(OrtEpFactory *factory, const OrtHardwareDevice *const *hardware,
                              size_t hardware_count, OrtEpDevice **devices, size_t capacity,
                              size_t *count)
{
    *count = 0;
    for (size_t i = 0; i < hardware_count && capacity > 0; i++) {
        if (ort->HardwareDevice_Type(hardware[i]) == OrtHardwareDeviceType_CPU) {
            TRY(ort->GetEpApi()->CreateEpDevice(factory, hardware[i], NULL, NULL, devices));
            *count = 1;
            break;
        }
    }
    return NULL;
}

static OrtStatus *create_provider(OrtEpFactory *factory, const OrtHardwareDevice *const *hardware,
                                  const OrtKeyValuePairs *const *metadata, size_t hardware_count,
                                  const OrtSessionOptions *session, const OrtLogger *logger,
                                  OrtEp **created)
{
    (void)factory, (void)hardware, (void)metadata, (void)hardware_count;
    return provider_create(session, logger, created);
}

static void release_provider(OrtEpFactory *factory, OrtEp *provider)
{
    (void)factory;
    provider_destroy(provider);
}

/* Tensors stay in ONNX Runtime's own memory, so there is nothing to transfer and no stream. */

static OrtStatus *create_no_transfer(OrtEpFactory *factory, OrtDataTransferImpl **transfer)
{
    (void)factory;
    *transfer = NULL;
    return NULL;
}

static bool has_streams(const OrtEpFactory *factory)
{
    (void)factory;
    return false;
}

OrtStatus *CreateEpFactories(const char *registered_name, const OrtApiBase *api,
                             const OrtLogger *logger, OrtEpFactory **factories, size_t capacity,
                             size_t *count)
{
    (void)registered_name, (void)logger;
    ort = api->GetApi(API_VERSION);
    if (!ort)
        return api->GetApi(1)->CreateStatus(ORT_FAIL,
                                            PROVIDER_NAME " needs ONNX Runtime 1.23 or later");
    if (capacity == 0)
        return fail(ORT_INVALID_ARGUMENT, "there is no room for its factory");

    OrtEpFactory *factory = malloc(sizeof *factory);
    if (!factory)
        return out_of_memory();
    *factory = (OrtEpFactory){.ort_version_supported = API_VERSION,
                              .GetName = get_name,
                              .GetVendor = get_vendor,
                              .GetVendorId = get_vendor_id,
                              .GetVersion = get_version,
                              .GetSupportedDevices = get_devices,
                              .CreateEp = create_provider,
                              .ReleaseEp = release_provider,
                              .CreateDataTransfer = create_no_transfer,
                              .IsStreamAware = has_streams};
    factories[0] = factory;
    *count = 1;
    return NULL;
}

OrtStatus *ReleaseEpFactory(OrtEpFactory *factory)
{
    free(factory);
    return NULL;
}
