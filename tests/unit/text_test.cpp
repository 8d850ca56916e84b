#include "engine/base/eta_estimator.h"
#include "engine/base/text.h"
#include "engine/pipeline/matrix.h"
#include "tests/support/property.h"
#include "tests/support/suite.h"

namespace ocellus::test {
namespace {

class TextTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void numbersAreReadAsPeopleWriteThem()
    {
        for (const char* text :
             {"-1.25", "-1,25", " \u22121.25 ", "-125e-2", "-5/4", "1.25-", "\uFF0D\uFF11\uFF0E\uFF125"})
            QCOMPARE(parseNumber(text), -1.25);
        for (const char* text : {"1,234,567.5", "1.234.567,5"})
            QCOMPARE(parseNumber(text), 1234567.5);
        for (const char* text :
             {"", "1,2.5", "nan", "inf", "1/0", "1.2.3", "1px", "+-1", "-1-", "(1)", "1e999", "0x10"})
            QVERIFY2(!parseNumber(text), text);
    }

    void sizesAreReadWithTheirUnits()
    {
        for (const char* text : {"1536M", "1.5G", " 1,5 GiB", "1572864k", "1610612736"})
            QCOMPARE(parseBytes(text), 1610612736U);
        QCOMPARE(parseBytes("2 GB"), 2'000'000'000U);
        for (const char* text : {"", "M", "-1G", "2Gx", "2bb", "1,000M", "9e99T", "half"})
            QVERIFY2(!parseBytes(text), text);
    }

    void etaIgnoresSlowStart()
    {
        using namespace std::chrono_literals;
        EtaEstimator eta;
        QVERIFY(!eta.timeLeft(1, 1000, Clock::time_point(0s)));
        std::optional<std::chrono::seconds> left;
        for (int done = 2; done <= 100; ++done)
            left = eta.timeLeft(done, 1000, Clock::time_point(60s + done * 500ms));
        QCOMPARE(left.value().count(), 450);
        QVERIFY(formatDuration(99s) == "99 s" && formatDuration(460s) == "8 min" &&
                formatDuration(7800s) == "2 h 10 min");
    }

    void namesSortNaturally()
    {
        std::vector<std::string> names{"b", "a10", "A9", "a09b", "a1", "a100000000000000000000000"};
        std::ranges::sort(names, naturalLess);
        QVERIFY((names == std::vector<std::string>{"a1", "A9", "a09b", "a10", "a100000000000000000000000", "b"}));
    }

    void onlyANearNameIsSuggested()
    {
        const std::array<std::string_view, 2> known{"circles", "lines"};
        QCOMPARE(didYouMean("cirlces", known), "Did you mean \"circles\"?");
        QCOMPARE(didYouMean("zzz", known), "Choose from: circles, lines.");
    }

    void weightsAreReadAsPeopleSaveThem_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto row = [](const char* name, const QByteArray& text) { QTest::newRow(name) << text; };
        row("commas", "0.5,-1.25,2\n3,4.5,-6\n");
        row("commas and spaces", "0.5, -1.25, 2,\n3, 4.5, -6,\n");
        row("spaces", "  0.5  -1.25 2\n\n3 4.5 -6");
        row("tabs, mark and CRLF", "\xEF\xBB\xBF"
                                   "0.5\t-1.25\t2\r\n3\t4.5\t-6\r\n\r\n");
        row("old Mac", "0.5,-1.25,2\r3,4.5,-6\r");
        row("decimal commas", "sep=;\n0,5;-1,25;2\n3;4,5;-6\n");
        row("decimal commas and spaces", "0,5 -1,25 2\n3 4,5 -6\n");
        row("quoted", "\"0,5\",\"-1,25\",\"2\"\n\"3\",\"4,5\",\"-6\"\n");
        row("title, header and margins", "My 3 by 2 filter,,,\n,a,b,c\n,0.5,-1.25,2\n,3,4.5,-6\n,,,\n");
        row("comments", "# made by savetxt\n5.0e-01 -1.25 2 # top\n3 4.5 -6\n");
        row("Python", "k = np.array([[0.5, -1.25,\n 2],\n [3, 4.5, -6]], dtype=float)");
        row("NumPy's print", "[[ 0.5  -1.25  2.  ]\n [ 3.    4.5  -6.  ]]");
        row("MATLAB", "[0.5 -1.25 2; 3 4.5 -6]");
        row("C", "float k[2][3] = {{0.5, -1.25, 2}, {3, 4.5, -6}};");
        row("one line", "0.5,-1.25,2;3,4.5,-6");
        row("typeset", "1/2\u00A0\u22121.25 +2\n3 4.5e0 \u22126\n");
        const QString wide = QString(QChar::ByteOrderMark) + "0.5\t\u22121.25\t2\r\n3\t4.5\t-6\r\n";
        row("UTF-16", QByteArray(reinterpret_cast<const char*>(wide.utf16()), 2 * wide.size()));
    }

    void weightsAreReadAsPeopleSaveThem()
    {
        QFETCH(const QByteArray, text);
        QCOMPARE(formatMatrix(parseMatrix(decodeText(text.toStdString()))), "[0.5 -1.25 2; 3 4.5 -6]");
    }

    void brokenWeightsAreRefusedByLine()
    {
        const auto errorIn = [](const char* text) { return errorOf([=] { parseMatrix(text); }); };
        VERIFY_CONTAINS(errorIn("1,2,3\n4,5\n"), "2: line 2: this row has 2 numbers");
        VERIFY_CONTAINS(errorIn("O.5,2,3\n4,5,6\n"), "line 1: \"O.5\" is not a number");
        VERIFY_CONTAINS(errorIn("1,2,3\nnan,nan,nan\n"), "line 2: \"nan\"");
        VERIFY_CONTAINS(errorIn("1,2,3\n4,,6\n"), "line 2: a cell is empty");
        VERIFY_CONTAINS(errorIn("[[1, 2], [3, 4]"), "brackets");
        VERIFY_CONTAINS(errorIn("0.5\t1,200\n"), "could mean two numbers");
        VERIFY_CONTAINS(errorIn("hello"), "no rows of numbers");
        VERIFY_CONTAINS(errorIn("1 1e39"), "finite");
    }

    void formattedWeightsReadBackExactly()
    {
        QVERIFY(checkProperty([] {
            Matrix matrix = Matrix::filled(*rc::gen::inRange(1, 6), *rc::gen::inRange(1, 6), 0);
            for (double& weight : matrix.values)
                weight = *rc::gen::arbitrary<int>() / 7e3;
            RC_ASSERT(parseMatrix(formatMatrix(matrix)) == matrix);
        }));
    }
};

OCELLUS_SUITE(text, TextTest);

} // namespace
} // namespace ocellus::test

#include "text_test.moc"
