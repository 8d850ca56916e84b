// ocellus-worker: runs driver probes, self-tests, users' kernels and decoders, which may crash or hang, for a parent.

#include "engine/diagnostics/devices/services.h"
#include "engine/io/decoder_pool.h"
#include "engine/platform/environment.h"
#include "engine/sandbox/sandbox.h"

int main()
{
    ocellus::platform::setUpProcess();
    ocellus::platform::Services services = ocellus::devices::workerServices();
    services.merge(ocellus::sandbox::workerServices());
    services.merge(ocellus::io::decoderServices());
    ocellus::platform::serve(services);
}
