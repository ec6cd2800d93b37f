/* Terminals. Settings cross as four words of flags, the two speeds, and the control characters. */
#include "blocking.h"
#include "system.h"

#include <termios.h>
#include <unistd.h>

_Static_assert(NCCS == 32, "Posix.TTY.V.nccs");

uint64_t smelt_tty_speed(int32_t baud) {
    static const struct {
        int32_t baud;
        speed_t code;
    } speeds[] = {{50, B50},     {75, B75},     {110, B110},   {134, B134},     {150, B150},
                  {200, B200},   {300, B300},   {600, B600},   {1200, B1200},   {1800, B1800},
                  {2400, B2400}, {4800, B4800}, {9600, B9600}, {19200, B19200}, {38400, B38400}};
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; i++) {
        if (speeds[i].baud == baud) return speeds[i].code;
    }
    return B0;
}

int64_t smelt_tcgetattr(int32_t fd, int64_t *fields, cc_t *characters) {
    struct termios settings = {0};
    if (tcgetattr(fd, &settings) < 0) return -errno;
    const int64_t values[] = {settings.c_iflag, settings.c_oflag,       settings.c_cflag,
                              settings.c_lflag, cfgetispeed(&settings), cfgetospeed(&settings)};
    memcpy(fields, values, sizeof values);
    memcpy(characters, settings.c_cc, NCCS);
    return 0;
}

int64_t smelt_tcsetattr(int32_t fd, int32_t action, const uint64_t *fields, const cc_t *characters) {
    struct termios settings;
    if (tcgetattr(fd, &settings) < 0) return -errno;
    settings.c_iflag = (tcflag_t)fields[0];
    settings.c_oflag = (tcflag_t)fields[1];
    settings.c_cflag = (tcflag_t)fields[2];
    settings.c_lflag = (tcflag_t)fields[3];
    memcpy(settings.c_cc, characters, NCCS);
    if (cfsetispeed(&settings, (speed_t)fields[4]) < 0 || cfsetospeed(&settings, (speed_t)fields[5]) < 0) return -errno;
    return AWAY(or_errno(tcsetattr(fd, action, &settings)));
}

int64_t smelt_tcsendbreak(int32_t fd, int32_t duration) { return AWAY(or_errno(tcsendbreak(fd, duration))); }
int64_t smelt_tcdrain(int32_t fd) { return AWAY(or_errno(tcdrain(fd))); }
int64_t smelt_tcflush(int32_t fd, int32_t queue) { return or_errno(tcflush(fd, queue)); }
int64_t smelt_tcflow(int32_t fd, int32_t action) { return or_errno(tcflow(fd, action)); }
int64_t smelt_tcgetpgrp(int32_t fd) { return or_errno(tcgetpgrp(fd)); }
int64_t smelt_tcsetpgrp(int32_t fd, int32_t group) { return or_errno(tcsetpgrp(fd, group)); }
