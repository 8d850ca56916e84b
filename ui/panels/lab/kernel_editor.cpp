#include "ui/panels/lab/kernel_editor.h"

#include "ui/model/qt_support.h"
#include "ui/widgets/theme.h"
#include "ui/widgets/widgets.h"

#include <QKeyEvent>
#include <QScopedValueRollback>
#include <Qsci/qscilexercpp.h>

namespace ocellus::panels {
namespace {

// Used both as Scintilla marker numbers and as indicator numbers.
enum Mark : int { ErrorMark = 1, WarningMark = 2 };

// Scintilla style numbers, above those that any lexer uses.
enum DiagnosticStyle : int { ErrorStyle = 120, WarningStyle };

class OpenClLexer : public QsciLexerCPP {
public:
    explicit OpenClLexer(QObject* parent) : QsciLexerCPP(parent) {}

    const char* keywords(int set) const override
    {
        static const QByteArray types = [] {
            QByteArray all = "void bool size_t unsigned signed image2d_t sampler_t";
            for (const char* type :
                 {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double"}) {
                for (const char* lanes : {"", "2", "3", "4", "8", "16"})
                    all.append(' ').append(type).append(lanes);
            }
            return all;
        }();
        if (set != 1)
            return set == 2 ? types.constData() : nullptr;
        return "kernel __kernel global __global local __local constant __constant private __private read_only "
               "__read_only "
               "write_only __write_only break case const continue default do else enum false for goto if inline "
               "restrict "
               "return sizeof static struct switch true typedef union volatile while";
    }
};

} // namespace

KernelEditor::KernelEditor()
{
    setAccessibleName(tr("Kernel source"));
    setFrameShape(NoFrame);
    setUtf8(true);
    setEolMode(EolUnix);
    setLexer(new OpenClLexer(this));
    // Otherwise the lexer greys out #if branches without knowing the step's defines.
    SendScintilla(SCI_SETPROPERTY, "lexer.cpp.track.preprocessor", "0");
    setAutoIndent(true);
    setIndentationsUseTabs(false);
    setTabWidth(4);
    setBackspaceUnindents(true);
    setWrapMode(WrapWhitespace);
    setWrapIndentMode(WrapIndentIndented);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setAnnotationDisplay(AnnotationStandard);
    setMarginLineNumbers(0, true);
    setMarginWidth(1, 14);
    for (const Mark kind : {ErrorMark, WarningMark}) {
        markerDefine(MarkerSymbol::Circle, kind);
        indicatorDefine(SquiggleIndicator, kind);
    }
    setAcceptDrops(false); // Let the main window handle dropped files.
    applyColours();
    connect(this, &QsciScintilla::textChanged, this, [this] {
        if (!isUpdating_)
            Q_EMIT edited();
    });
}

void KernelEditor::applyColours()
{
    const widgets::Colours& theme = widgets::colours();
    const bool isDark = theme.field.lightness() < theme.text.lightness();
    const QColor type = isDark ? QColor(0x56, 0xC8, 0xB4) : QColor(0x0B, 0x7A, 0x68);
    const QColor literal = isDark ? QColor(0xE6, 0xB4, 0x5A) : QColor(0x9A, 0x5B, 0x00);
    const QColor directive = isDark ? QColor(0xC7, 0x9B, 0xF0) : QColor(0x7B, 0x3F, 0xB8);
    QsciLexer& highlighter = *lexer();
    highlighter.setDefaultPaper(theme.field);
    highlighter.setDefaultColor(theme.text);
    highlighter.setDefaultFont(widgets::codeFont());
    highlighter.setFont(widgets::codeFont());
    highlighter.setPaper(theme.field);
    highlighter.setColor(theme.text);
    using Cpp = QsciLexerCPP;
    for (const auto& [style, colour] : {std::pair(Cpp::Comment, theme.dim),
                                        {Cpp::CommentLine, theme.dim},
                                        {Cpp::CommentDoc, theme.dim},
                                        {Cpp::CommentLineDoc, theme.dim},
                                        {Cpp::Keyword, isDark ? theme.accent.lighter(130) : theme.accent},
                                        {Cpp::KeywordSet2, type},
                                        {Cpp::Number, literal},
                                        {Cpp::DoubleQuotedString, literal},
                                        {Cpp::PreProcessor, directive}})
        highlighter.setColor(colour, style);

    setMarginsFont(widgets::codeFont());
    setMarginWidth(0, "0000");
    setMarginsBackgroundColor(theme.field);
    setMarginsForegroundColor(theme.dim);
    setCaretForegroundColor(theme.text);
    setCaretLineBackgroundColor(theme.panel);
    setSelectionBackgroundColor(theme.selection);
    resetSelectionForegroundColor();
    setMatchedBraceBackgroundColor(theme.selection);
    setMatchedBraceForegroundColor(theme.text);
    setUnmatchedBraceBackgroundColor(theme.alert);
    setUnmatchedBraceForegroundColor(theme.problem);
    for (const auto& [kind, colour] : {std::pair(ErrorMark, theme.problem), {WarningMark, literal}}) {
        setMarkerBackgroundColor(colour, kind);
        setMarkerForegroundColor(colour, kind);
        setIndicatorForegroundColor(colour, kind);
        const unsigned long style = kind == ErrorMark ? ErrorStyle : WarningStyle;
        SendScintilla(SCI_STYLESETFORE, style, colour);
        SendScintilla(SCI_STYLESETBACK, style, kind == ErrorMark ? theme.alert : theme.raised);
        SendScintilla(SCI_STYLESETFONT, std::uintptr_t{style}, qPrintable(widgets::codeFont().family()));
        SendScintilla(SCI_STYLESETSIZE, style, long{widgets::codeFont().pointSize()});
    }
}

bool KernelEditor::event(QEvent* event)
{
    if (event->type() == QEvent::StyleChange && lexer())
        applyColours();
    const auto* key = event->type() == QEvent::ShortcutOverride || event->type() == QEvent::KeyPress
                          ? static_cast<QKeyEvent*>(event)
                          : nullptr;
    if (!key || (!key->matches(QKeySequence::Save) && key->key() != Qt::Key_Escape))
        return QsciScintilla::event(event);
    event->accept();
    if (event->type() == QEvent::KeyPress && key->key() == Qt::Key_Escape)
        clearFocus(); // Tab indents here, so Escape is how the keyboard leaves the editor.
    else if (event->type() == QEvent::KeyPress)
        Q_EMIT saveRequested();
    return true;
}

void KernelEditor::setSource(const QString& source, bool isAnotherFile)
{
    if (!isAnotherFile && source == text())
        return;
    const QScopedValueRollback updating(isUpdating_, true);
    const int top = isAnotherFile ? 0 : firstVisibleLine();
    const long caret = isAnotherFile ? 0 : SendScintilla(SCI_GETCURRENTPOS);
    const bool wasReadOnly = isReadOnly();
    setReadOnly(false);
    SendScintilla(SCI_SETTEXT, source.toUtf8().constData());
    if (isAnotherFile)
        SendScintilla(SCI_EMPTYUNDOBUFFER);
    setReadOnly(wasReadOnly);
    SendScintilla(SCI_GOTOPOS, caret);
    setFirstVisibleLine(top);
}

long KernelEditor::positionOf(const sandbox::BuildDiagnostic& diagnostic) const
{
    const int line = std::clamp(diagnostic.line, 1, lines()) - 1;
    return std::min(SendScintilla(SCI_POSITIONFROMLINE, line) + std::max(diagnostic.column - 1, 0),
                    SendScintilla(SCI_GETLINEENDPOSITION, line));
}

void KernelEditor::showDiagnostics(std::span<const sandbox::BuildDiagnostic> diagnostics)
{
    const QScopedValueRollback updating(isUpdating_, true);
    markerDeleteAll();
    clearAnnotations();
    clearIndicatorRange(0, 0, lines(), 0, -1);
    for (const sandbox::BuildDiagnostic& diagnostic : diagnostics) {
        if (diagnostic.severity == sandbox::BuildDiagnostic::Severity::Note)
            continue;
        const bool isError = diagnostic.severity == sandbox::BuildDiagnostic::Severity::Error;
        const long start = positionOf(diagnostic);
        const auto line = static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, start));
        const bool hasError = (markersAtLine(line) & (1U << ErrorMark)) != 0;
        markerAdd(line, isError ? ErrorMark : WarningMark);
        SendScintilla(SCI_SETINDICATORCURRENT, isError ? ErrorMark : WarningMark);
        SendScintilla(SCI_INDICATORFILLRANGE, start,
                      std::max(SendScintilla(SCI_WORDENDPOSITION, start, 1L) - start, 1L));
        if (!hasError)
            annotate(line, " " + model::toQt(diagnostic.text) + " ", isError ? ErrorStyle : WarningStyle);
    }
}

void KernelEditor::goTo(const sandbox::BuildDiagnostic& diagnostic)
{
    SendScintilla(SCI_GOTOPOS, positionOf(diagnostic));
    setFocus();
}

} // namespace ocellus::panels
