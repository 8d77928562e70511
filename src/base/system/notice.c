#include "src/base/system/notice.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

#define COPY(array, text) memcpy(array, text, strnlen(text, sizeof(array) - 1))
#define TERMINATE(array) ((array)[sizeof(array) - 1] = '\0')

/* The leading zero byte puts the name in Linux's abstract namespace. */
static struct sockaddr_un address_of(const char *job)
{
    static const char prefix[] = "\0devcheck-";
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    memcpy(address.sun_path, prefix, sizeof prefix);
    memcpy(address.sun_path + sizeof prefix - 1, job,
           strnlen(job, sizeof address.sun_path - sizeof prefix));
    return address;
}

void dc_notice_send(const char *job, dc_notice_kind kind, const char *file, const char *why)
{
    int error = errno;
    int sender = job ? socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0) : -1;
    if (sender >= 0) {
        dc_notice notice = {.kind = kind};
        COPY(notice.job, job);
        COPY(notice.file, file);
        COPY(notice.why, why ? why : "");
        /* The queue is short, and fills when many ranks start at once or `run` is stopped. */
        struct timeval timeout = {.tv_sec = 1};
        setsockopt(sender, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
        struct sockaddr_un address = address_of(job);
        for (int tries = 0; tries < 100; tries++)
            if (sendto(sender, &notice, sizeof notice, MSG_NOSIGNAL, (struct sockaddr *)&address,
                       sizeof address) >= 0 ||
                errno != EINTR)
                break;
        close(sender);
    }
    errno = error;
}

int dc_notice_listen(const char *job)
{
    struct sockaddr_un address = address_of(job);
    int listener = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address) == 0)
        return listener;
    int error = errno;
    close(listener);
    errno = error;
    return -1;
}

bool dc_notice_receive(int listener, const char *job, dc_notice *out)
{
    dc_notice notice;
    for (ssize_t size; (size = recv(listener, &notice, sizeof notice, 0)) >= 0;) {
        TERMINATE(notice.job);
        TERMINATE(notice.file);
        TERMINATE(notice.why);
        if (size == sizeof notice && !strcmp(notice.job, job)) {
            *out = notice;
            return true;
        }
    }
    return false;
}
