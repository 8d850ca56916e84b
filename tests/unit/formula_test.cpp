#include "engine/ops/formula/formula.h"
#include "tests/support/property.h"
#include "tests/support/suite.h"

namespace ocellus::test {
namespace {

class FormulaTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void errorsPointToTheirColumn()
    {
        for (const auto& [text, message] :
             {std::pair("v +", "column 4: it ends"),
              {"2 v", "column 3: \"v\" stands where"},
              {"(v", "column 3"},
              {"v × sqr(v)", R"(column 5: there is no function "sqr". Did you mean "sqrt"?)"},
              {"min(v)", "min takes 2 values, not 1"},
              {"v * 0,5", "column 6: unexpected comma"},
              {"v = 1", "write =="},
              {"1 < v < 2", "column 7: join"},
              {"1e99", "does not fit"},
              {"v); out[0] = (1", "column 2"},
              {"heigth", "Did you mean \"height\"?"},
              {"", "column 1"}})
            VERIFY_CONTAINS(errorOf([text = text] { ops::parseFormula(text); }), message);
    }

    void depthAndLengthAreLimited()
    {
        for (const char* opening : {"(", "-", "2^", "abs(", "1?1:"})
            VERIFY_CONTAINS(errorOf([&] { ops::parseFormula(QString(opening).repeated(400).toStdString() + "1"); }),
                            "more than 64 deep");
        VERIFY_CONTAINS(errorOf([] { ops::parseFormula(std::string(ops::maxFormulaLength + 1, '1')); }),
                        "may be 2000 bytes long");
    }

    void anyTextIsRefusedOrUsesOnlyEarlierTerms()
    {
        QVERIFY(checkProperty([] {
            const auto text =
                *rc::gen::container<std::string>(rc::gen::elementOf(std::string("v1.e+-*^(),?:<!& \xE2")));
            ops::Formula formula;
            if (errorOf([&] { formula = ops::parseFormula(text); }).startsWith("2: column"))
                return;
            RC_ASSERT(!formula.empty());
            for (std::size_t i = 0; i < formula.size(); ++i)
                RC_ASSERT(!formula[i].function || std::ranges::max(formula[i].operands) < i);
        }));
    }
};

OCELLUS_SUITE(formula, FormulaTest);

} // namespace
} // namespace ocellus::test

#include "formula_test.moc"
