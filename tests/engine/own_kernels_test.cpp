#include "engine/diagnostics/lab/kernel_example.h"
#include "engine/ops/user/kernel.h"
#include "engine/sandbox/build_log.h"
#include "engine/sandbox/kernel_text.h"
#include "tests/support/harness.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

#include <QStringEncoder>
#include <QtEndian>

namespace ocellus::test {
namespace {

QString errorIn(const Step& step)
{
    return errorOf([&] { runOnDevice(step, randomImage({6, 1}, SampleType::UInt8)); });
}

class OwnKernelsTest : public QObject {
    Q_OBJECT

    TempDir tempDir_;

    Step stepFor(const QByteArray& source, const QString& settings = {}) const
    {
        QFETCH_GLOBAL(const QString, trust);
        Step step = stepOf("kernel " + settings + trust);
        step.settings.set(ops::kernelFile, FileName{tempDir_.write("k.cl", source)});
        return step;
    }

    /// `i` is the pixel's index.
    Step kernel(const QByteArray& body, const QByteArray& arguments = {}, const QString& settings = {}) const
    {
        return stepFor("kernel void k(global const float* in, global float* out, int width" +
                           (arguments.isEmpty() ? "" : ", " + arguments) +
                           ") { const int i = get_global_id(1) * width + get_global_id(0); " + body + " }",
                       settings);
    }

private Q_SLOTS:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("trust");
        QTest::newRow("guarded") << "";
        QTest::newRow("trusted") << " trusted=true";
    }

    void runsOnEachChannelBetweenOtherSteps()
    {
        const Step step =
            kernel("out[i] = gain * in[i] + shift.y + ocellus_channel + 10 * ocellus_frame;",
                   "float gain, short2 shift, int ocellus_channel, int ocellus_frame", "gain=0.5 shift=[0;-3]");
        for (const Image& image :
             {randomImage({37, 23, 3}, SampleType::UInt8), randomImage({1, 5}, SampleType::UInt8)}) {
            const Image expected = generateImage(image.shape(), SampleType::Float32, [&](int x, int y, int c) {
                return 0.5 * (255 - image.at(x, y, c)) - 3 + c + 10;
            });
            const RunOutput run = runOnFrames({stepOf("invert"), step, stepOf("expression formula=v")}, {image, image});
            QCOMPARE(relativeError(run.results.at(1).image, expected), 0);
        }
    }

    void takesAnImageAndRoundsUpToGroups()
    {
        const Step step = stepFor(
            "kernel void k(read_only image2d_t in, global float* out, int width, int height) {\n"
            "  const int2 p = (int2)(get_global_id(0), get_global_id(1));\n"
            "  const sampler_t s = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
            "  if (p.x < width && p.y < height) out[p.y * width + p.x] = read_imagef(in, s, p).x * get_local_size(0); "
            "}",
            "local=8x4");
        const Image image = randomImage({13, 7, 3}, SampleType::Float32);
        QCOMPARE(relativeError(runOnDevice(step, image).image, rescaled(image, 8, 0, SampleType::Float32)), 0);
    }

    void imageThatIsTooWideIsRefusedEachTime()
    {
        const Step step = stepFor("kernel void k(read_only image2d_t in, global float* out) {}");
        const Image wide = randomImage({1 << 19, 1}, SampleType::UInt8);
        for (int run = 0; run < 2; ++run)
            VERIFY_CONTAINS(errorOf([&] { runOnDevice(step, wide); }), "an image2d_t on this OpenCL device is at most");
    }

    void arraysAreConvertedToArgumentTypeAndRowOrder()
    {
        // Big-endian doubles, column by column: the rows are 1 2 3 and 4 5 6.
        QByteArray bytes =
            QByteArray("\x93NUMPY\1\0\x76\0", 10) +
            QByteArray("{'descr': '>f8', 'fortran_order': True, 'shape': (2, 3), }").leftJustified(0x75) + "\n";
        for (const double number : {1, 4, 2, 5, 3, 6}) {
            const auto big = qToBigEndian(std::bit_cast<quint64>(number));
            bytes.append(reinterpret_cast<const char*>(&big), sizeof big);
        }
        Step step = kernel("out[i] = plain[i] + 10 * (i % 3 == 2 ? triples[i / 3].z : 0);",
                           "constant uchar* plain, global const int3* triples");
        for (const char* name : {"plain", "triples"})
            step.settings.set(Setting::forKernelArgument(name), FileName{tempDir_.write("table.npy", bytes)});
        const Image result = runOnDevice(step, randomImage({6, 1}, SampleType::UInt8)).image;
        QVERIFY(std::ranges::equal(result.samples<float>(), std::array{1, 2, 33, 4, 5, 66}));

        step.settings.set(Setting::forKernelArgument("plain"), 256.0);
        VERIFY_CONTAINS(errorIn(step), "argument \"plain\": 256 does not fit its type, uchar");
    }

    void arrayPersistsAcrossFramesButNotRuns()
    {
        const Step step = kernel("out[i] = sums[i] += in[i];", "global float* sums", "sums=[100;200]");
        const std::vector<Image> ones(30, generateImage({2, 1}, SampleType::UInt8, [](int, int, int) { return 1; }));
        for (int run = 0; run < 2; ++run) {
            for (const FrameResult& result : runOnFrames({step}, ones).results)
                QCOMPARE(result.image.at(1, 0), 201 + result.frame.index);
        }
    }

    void includesDefinesAndTypedefsWorkHoweverTheFileWasSaved()
    {
        tempDir_.write("parts.h", "#pragma once\r\ntypedef float real;\r\nreal twice(real v) { return 2 * v; }\r\n");
        const QString source = "#include \"parts.h\"\r\n#include \"parts.h\"\r\n#if 0\r\n#include "
                               "\"absent.h\"\r\n#endif\r\n// gain = 3 (0 to 5)\r\n"
                               "kernel\u00A0void helper(int unused) {}\r\nkernel void k(global real* out, real gain) { "
                               "out[0] = twice(gain) + MORE; }";
        const Step step = stepFor(QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(source),
                                  "define.MORE=(1+1)");
        QCOMPARE(runOnDevice(step, randomImage({1, 1}, SampleType::UInt8)).image.at(0, 0), 8);
    }

    void generatorGivesPhiloxsPublishedVector()
    {
        const Step step =
            stepFor("#include \"ocellus/random.cl\"\nkernel void k(global float* out) {\n"
                    "  const uint4 bits = philox((uint4)(0x243F6A88U, 0x85A308D3U, 0x13198A2EU, 0x03707344U), "
                    "(uint2)(0xA4093822U, 0x299F31D0U));\n"
                    "  out[0] = all(bits == (uint4)(0xD16CFE09U, 0x94FDCCEBU, 0x5001E420U, 0x24126EA1U)); }");
        QCOMPARE(runOnDevice(step, randomImage({1, 1}, SampleType::UInt8)).image.at(0, 0), 1);
    }

    void errorsGiveTheCause()
    {
        VERIFY_CONTAINS(errorIn(kernel("\n\nout[i] = nope;")),
                        "it does not build:\nline 3, column 10: use of undeclared");
        tempDir_.write("broken.h", "\nnonsense;");
        VERIFY_CONTAINS(errorIn(stepFor("#include \"broken.h\"")), "broken.h, line 2");
        for (int depth = 0; depth < 40; ++depth)
            tempDir_.write(QString("%1.h").arg(depth), QString("#include \"%1.h\"").arg(depth + 1).toUtf8());
        VERIFY_CONTAINS(errorIn(stepFor("#include \"0.h\"")), "too long with its includes");
        tempDir_.write("back.h", "#include \"k.cl\"\n#error it came round");
        VERIFY_CONTAINS(errorIn(stepFor("#include \"back.h\"")), "it came round");
        VERIFY_CONTAINS(errorIn(stepFor("kernel void a(global float* out) {} kernel void b(global float* out) {}")),
                        "say which with kernel=NAME");
        VERIFY_CONTAINS(errorIn(stepFor("kernel void a(global int* out) {}")), "it must be a global float*");
        VERIFY_CONTAINS(errorIn(kernel("", "int gain")), "argument \"gain\": it needs a value");
        VERIFY_CONTAINS(errorIn(kernel("", "int gain", "gian=1")), "Did you mean \"gain\"?");
        VERIFY_CONTAINS(errorIn(kernel("", "int gain", "gain=1.5")), "1.5 does not fit its type, int");
        VERIFY_CONTAINS(errorIn(kernel("", "float2 at", "at=10,20")), "it takes 2 numbers with spaces");
        VERIFY_CONTAINS(errorIn(kernel("", "int gain", "gain=1 local=9999x9999")), "is too large");
        VERIFY_CONTAINS(errorOf([&] { kernel("", "int gain", "define.A=1\n#error"); }), "it must be one line");
        VERIFY_CONTAINS(errorIn(stepOf("kernel")), "it needs a file");
    }

    void logIsMappedIfCompilerIgnoresLineDirectives()
    {
        const std::string header = tempDir_.write("two.h", "// one\nnonsense;");
        const sandbox::KernelSource source({tempDir_.path("k.cl"), "#include \"two.h\"\n\nnope;"},
                                           stepOf("kernel define.A=1").settings);
        const auto errorLineFor = [&](std::string_view word) {
            const std::string above = source.text().substr(0, source.text().find(word));
            return fmt::format("<kernel>:{}:1: error: unknown\n", 1 + std::ranges::count(above, '\n'));
        };
        const std::string log = errorLineFor("nonsense") + errorLineFor("nope");
        QCOMPARE(sandbox::readableLog(log, source), "two.h:2:1: error: unknown\nk.cl:3:1: error: unknown");
        const std::vector<sandbox::BuildDiagnostic> diagnostics = sandbox::parseDiagnostics(log, source);
        QCOMPARE(diagnostics.size(), 2);
        QCOMPARE(diagnostics[0].file, header);
        QCOMPARE(diagnostics[1].line, 3);
    }

    void kernelOverMemoryLimitIsRefused()
    {
        const ScopedMemoryLimit limit(100'000);
        VERIFY_CONTAINS(errorOf([&] {
                            runOnDevice(kernel("out[i] = 1;"), randomImage({300, 200}, SampleType::UInt8));
                        }),
                        "cannot be cut into tiles");
    }

    void faultsAtAnySliderValueLeaveTheExecutorWorking()
    {
        QFETCH_GLOBAL(const QString, trust);
        if (!trust.isEmpty())
            QSKIP("A trusted kernel has no guards");
        Step step =
            kernel("while (reach == 0 && *(volatile global float*)in >= 0) {} out[i + reach - 1] = 5;", "long reach");
        for (const auto& [reach, words] : {std::pair(0.0, "k.cl\" did not finish within 2 s"),
                                           {3, "wrote 2 values past the end of \"out\""},
                                           {-4, "wrote 5 values before the start"},
                                           {1e13, "k.cl\""},
                                           {1, "no error"}}) {
            step.settings.set(Setting::forKernelArgument("reach"), reach);
            step.settings.set(ops::kernelTimeLimit, reach == 0 ? 2.0 : 60.0);
            VERIFY_CONTAINS(errorIn(step), words);
        }
    }

    void sparseProductMatchesCpuCode()
    {
        const Step step = lab::findKernelExample("sparse-product").writeTo(tempDir_.path("sparse"));
        const auto numbersOf = [&]<typename Number>(const char* name, Number) {
            const QByteArray bytes = tempDir_.read(QString("sparse/%1.npy").arg(name));
            const std::span numbers(reinterpret_cast<const Number*>(bytes.data() + 128),
                                    (bytes.size() - 128) / sizeof(Number));
            return std::vector(numbers.begin(), numbers.end());
        };
        const std::vector starts = numbersOf("starts", 0);
        const std::vector columns = numbersOf("columns", 0);
        const std::vector values = numbersOf("values", 0.0F);
        QCOMPARE(starts.size(), 15'001U);
        QCOMPARE_LT(std::abs(starts.back() / 15e3 / 15e3 - 0.05), 1e-3);

        QFETCH_GLOBAL(const QString, trust);
        Step chosen = step;
        chosen.settings.set(ops::kernelIsTrusted, !trust.isEmpty());
        const RunOutput run = runOnFrames(
            {chosen}, {tempDir_.readImage("sparse/vectors.npy", 0), tempDir_.readImage("sparse/vectors.npy", 1)});
        for (const FrameResult& result : run.results) {
            const Image expected = generateImage({150, 100}, SampleType::Float32, [&](int x, int y, int) {
                double sum = 0;
                for (int entry = starts[y * 150 + x]; entry < starts[y * 150 + x + 1]; ++entry)
                    sum += double{values[entry]} * result.frame.image.samples<float>()[columns[entry]];
                return sum;
            });
            QCOMPARE_LT(relativeError(result.image, expected), 1e-5);
        }
    }
};

OCELLUS_SUITE(own_kernels, OwnKernelsTest);

} // namespace
} // namespace ocellus::test

#include "own_kernels_test.moc"
