// ocellus-worker: runs driver probes, self-tests and users' kernels, which may crash or hang, on behalf of a parent.

#include "engine/diagnostics/devices/services.h"
#include "engine/sandbox/sandbox.h"

int main()
{
    ocellus::platform::Services services = ocellus::devices::workerServices();
    services.merge(ocellus::sandbox::workerServices());
    ocellus::platform::serve(services);
}
