#include "app/interruption.h"

#include <csignal>
#include <sys/eventfd.h>

namespace Pilothouse {
namespace {

int wakeDescriptor = -1;

void onSignal(int /*number*/)
{
    eventfd_write(wakeDescriptor, 1);
}

} // namespace

Interruption::Interruption()
    : m_notifier(wakeDescriptor = eventfd(0, EFD_CLOEXEC), QSocketNotifier::Read)
{
    connect(&m_notifier, &QSocketNotifier::activated, this, [this] {
        m_notifier.setEnabled(false);
        emit requested();
    });
    struct sigaction action = {};
    action.sa_handler = onSignal;
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
}

} // namespace Pilothouse
