#include "ui/workspace/kernel_approvals.h"

#include "engine/core/error.h"
#include "engine/ops/user/kernel.h"
#include "engine/sandbox/kernel_text.h"

#include <QCryptographicHash>
#include <QSettings>

namespace ocellus {
namespace {

constexpr const char* approvalsKey = "kernels/approved";

/// Empty if an include cannot be read.
QString fingerprintOf(const Step& step, const KernelText& text)
{
    try {
        const std::string all =
            (step.settings[kernelIsTrusted] ? "trusted\n" : "guarded\n") + KernelSource(text, step.settings).text();
        return QCryptographicHash::hash(QByteArray::fromStdString(all), QCryptographicHash::Sha256).toHex();
    } catch (const Error&) {
        return {};
    }
}

} // namespace

bool isApproved(const Step& step, const KernelText& text)
{
    return QSettings().value(approvalsKey).toStringList().contains(fingerprintOf(step, text));
}

void approve(const Step& step, const KernelText& text)
{
    constexpr int mostKept = 1000;
    QStringList known = QSettings().value(approvalsKey).toStringList();
    if (const QString fingerprint = fingerprintOf(step, text); !fingerprint.isEmpty() && !known.contains(fingerprint)) {
        known.prepend(fingerprint);
        QSettings().setValue(approvalsKey, known.mid(0, mostKept));
    }
}

} // namespace ocellus
