#include "app/interruption.h"

#include <csignal>
#include <sys/eventfd.h>
#include <unistd.h>

namespace Pilothouse {
namespace {

int wakeDescriptor = -1;
unsigned graceSeconds = 0;

void onSignal(int /*number*/)
{
    eventfd_write(wakeDescriptor, 1);
    alarm(graceSeconds);
}

void onGraceOver(int /*number*/)
{
    _exit(2);
}

void handleOnce(int number, void (*handler)(int))
{
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    // That is how nohup works.
    if (number == SIGHUP && action.sa_handler == SIG_IGN)
        return;
    action.sa_handler = handler;
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(number, &action, nullptr);
}

} // namespace

Interruption::Interruption(std::chrono::seconds grace)
    : m_notifier(wakeDescriptor = eventfd(0, EFD_CLOEXEC), QSocketNotifier::Read)
{
    connect(&m_notifier, &QSocketNotifier::activated, this, [this] {
        m_notifier.setEnabled(false);
        emit requested();
    });
    graceSeconds = static_cast<unsigned>(grace.count());
    handleOnce(SIGALRM, onGraceOver);
    for (const int number : {SIGINT, SIGTERM, SIGHUP})
        handleOnce(number, onSignal);
}

} // namespace Pilothouse
