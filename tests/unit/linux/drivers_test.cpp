#include "engine/diagnostics/devices/drivers.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <QDir>
#include <unistd.h>

namespace ocellus::test {
namespace {

class DriversTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void machineWithNoDeviceIsExplained()
    {
        const TempDir root;
        QVERIFY(QDir(root.folder()).mkpath("dev/dri") && QDir(root.folder()).mkpath("proc/driver/nvidia"));
        root.write("proc/driver/nvidia/version", "580");
        QFile::setPermissions(QString::fromStdString(root.write("dev/dri/renderD128", "")), {});
        QFile::setPermissions(root.folder(), QFile::permissions(root.folder()) | QFile::ExeGroup | QFile::ExeOther);

        // Root may open anything.
        const uid_t self = ::geteuid();
        QVERIFY(self != 0 || ::seteuid(65534) == 0);
        const platform::GpuDriverState machine = platform::GpuDriverState::read(root.folder().toStdString());
        QVERIFY(::seteuid(self) == 0);

        const std::vector<std::string> causes =
            devices::explainMissingDevices({{"pocl.icd", "libpocl.so"}}, machine, false);
        QCOMPARE(causes.size(), 2U);
        VERIFY_CONTAINS(causes[0].c_str(), "NVIDIA's driver is running, but no vendor file");
        VERIFY_CONTAINS(causes[1].c_str(), "no permission on");
        QCOMPARE(devices::explainMissingDevices({{"n.icd", "libnvidia-opencl.so.1"}}, {true}, false).size(), 0U);
    }
};

OCELLUS_SUITE(drivers, DriversTest);

} // namespace
} // namespace ocellus::test

#include "drivers_test.moc"
