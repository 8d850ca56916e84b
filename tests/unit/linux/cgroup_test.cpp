#include "engine/platform/linux/cgroup.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <QDir>

namespace ocellus::test {
namespace {

class CgroupTest : public QObject {
    Q_OBJECT

    static constexpr const char* mountV2 = "30 24 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

    using Files = QMap<QString, QByteArray>;

    /// Returns 0 if there is no limit.
    template <auto read = platform::readCgroupMemoryLimit>
    static auto limitWith(const QByteArray& groups, const QByteArray& mounts, Files files)
    {
        const TempDir root;
        files.insert({{"proc/self/cgroup", groups}, {"proc/self/mountinfo", mounts}});
        for (const auto& [name, text] : files.asKeyValueRange()) {
            QDir(root.folder()).mkpath(QFileInfo(name).path());
            root.write(name, text);
        }
        return read(root.folder().toStdString()).value_or(0);
    }

private Q_SLOTS:
    void lowestAncestorLimitApplies()
    {
        QCOMPARE(limitWith("0::/slurm/job:7/task\n", mountV2,
                           {{"cg/slurm/memory.max", "9000\n"},
                            {"cg/slurm/job:7/memory.max", "4096\n"},
                            {"cg/slurm/job:7/task/memory.max", "max\n"},
                            {"cg/slurm/other/memory.max", "1\n"}}),
                 4096U);
        QCOMPARE(limitWith("0::/\n", mountV2, {{"cg/memory.max", "8192\n"}}), 8192U);
    }

    void version1IsFoundAmongOtherControllersAndInAContainer()
    {
        const QByteArray groups = "5:cpu:/a\n4:memory,hugetlb:/docker/c1/job\n0::/\n";
        const QByteArray mounts = QByteArray(mountV2) + "37 36 0:33 / /cpu rw - cgroup cgroup rw,cpu\n" +
                                  "40 36 0:36 /docker/c1 /mem rw - cgroup cgroup rw,memory,hugetlb\n";
        QCOMPARE(limitWith(groups, mounts,
                           {{"mem/job/memory.limit_in_bytes", "5000\n"}, {"cpu/a/memory.limit_in_bytes", "1\n"}}),
                 5000U);
        QCOMPARE(limitWith(groups, mounts,
                           {{"mem/job/memory.limit_in_bytes", "9223372036854771712\n"},
                            {"mem/job/memory.stat", "cache 1\nhierarchical_memory_limit 3000\n"}}),
                 3000U);
    }

    void quotaGivesTheCores()
    {
        constexpr auto cores = limitWith<platform::readCgroupCoreLimit>;
        QCOMPARE(cores("0::/a/b\n", mountV2, {{"cg/a/cpu.max", "250000 100000\n"}, {"cg/a/b/cpu.max", "max 100000\n"}}),
                 2.5);
        const QByteArray mountV1 = "37 36 0:33 / /cpu rw - cgroup cgroup rw,cpu,cpuacct\n";
        Files files{{"cpu/a/cpu.cfs_quota_us", "-1\n"}, {"cpu/a/cpu.cfs_period_us", "50000\n"}};
        QCOMPARE(cores("5:cpu,cpuacct:/a\n", mountV1, files), 0);
        files["cpu/a/cpu.cfs_quota_us"] = "200000\n";
        QCOMPARE(cores("5:cpu,cpuacct:/a\n", mountV1, files), 4);
    }

    void missingLimitGivesNullopt()
    {
        QCOMPARE(limitWith("", "", {}), 0U);
        QCOMPARE(limitWith("0::/a\n", mountV2, {{"cg/a/memory.max", "max\n"}}), 0U);
        QCOMPARE(limitWith("4:memory:/\n", "40 36 0:36 / /mem rw - cgroup cgroup rw,memory\n",
                           {{"mem/memory.limit_in_bytes", "9223372036854771712\n"}}),
                 0U);
        // The mount shows another part of the hierarchy.
        QCOMPARE(limitWith("0::/../b\n", mountV2, {{"cg/memory.max", "1\n"}}), 0U);
    }
};

OCELLUS_SUITE(cgroup, CgroupTest);

} // namespace
} // namespace ocellus::test

#include "cgroup_test.moc"
