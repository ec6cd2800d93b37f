/* Users, groups, hosts, protocols and services. A look-up returns 1 and fills in the entry's fields, which
 * point into the C library's own storage, or returns 0 if there is no entry. */
#include "blocking.h"
#include "system.h"

#include <grp.h>
#include <netdb.h>
#include <netinet/in.h>
#include <pwd.h>
#include <unistd.h>

#define RETURN_ENTRY(entry, fields, ...) \
    do { \
        if ((entry) == NULL) return 0; \
        const int64_t values[] = {__VA_ARGS__}; \
        memcpy(fields, values, sizeof values); \
        return 1; \
    } while (0)

static int64_t address(const void *pointer) { return (intptr_t)pointer; }

static int64_t return_user(const struct passwd *user, int64_t *fields) {
    RETURN_ENTRY(user, fields, address(user->pw_name), user->pw_uid, user->pw_gid, address(user->pw_dir),
                 address(user->pw_shell));
}

static int64_t return_group(const struct group *group, int64_t *fields) {
    RETURN_ENTRY(group, fields, address(group->gr_name), group->gr_gid, address(group->gr_mem));
}

static int64_t return_host(const struct hostent *host, int64_t *fields) {
    RETURN_ENTRY(host, fields, address(host->h_name), address(host->h_aliases), host->h_addrtype,
                 address(host->h_addr_list));
}

static int64_t return_protocol(const struct protoent *protocol, int64_t *fields) {
    RETURN_ENTRY(protocol, fields, address(protocol->p_name), address(protocol->p_aliases), protocol->p_proto);
}

static int64_t return_service(const struct servent *service, int64_t *fields) {
    RETURN_ENTRY(service, fields, address(service->s_name), address(service->s_aliases),
                 ntohs((uint16_t)service->s_port), address(service->s_proto));
}

/* Users, groups and hosts may come from a server, so the worker is away while it looks for one. */
#define ENTRY_BYTES (5 * sizeof(int64_t))
#define LOOK_UP(return_entry, call, fields) \
    ({ \
        struct parcel room = room_for(fields, 0, ENTRY_BYTES); \
        int64_t is_found = AWAY(return_entry(call, room.bytes)); \
        unpack_parcel(room, is_found ? ENTRY_BYTES : 0); \
        is_found; \
    })
#define LOOK_UP_NAME(return_entry, function, name, fields) \
    ({ \
        struct parcel text = pack_text(name); \
        int64_t outcome = LOOK_UP(return_entry, function(text.bytes), fields); \
        unpack_parcel(text, 0); \
        outcome; \
    })

int64_t smelt_getpwnam(const char *name, int64_t *fields) { return LOOK_UP_NAME(return_user, getpwnam, name, fields); }
int64_t smelt_getpwuid(uint32_t user, int64_t *fields) { return LOOK_UP(return_user, getpwuid(user), fields); }
int64_t smelt_getgrnam(const char *name, int64_t *fields) { return LOOK_UP_NAME(return_group, getgrnam, name, fields); }
int64_t smelt_getgrgid(uint32_t group, int64_t *fields) { return LOOK_UP(return_group, getgrgid(group), fields); }
int64_t smelt_gethostbyname(const char *name, int64_t *fields) { return LOOK_UP_NAME(return_host, gethostbyname, name, fields); }

int64_t smelt_gethostbyaddr(uint32_t number, int64_t *fields) {
    struct in_addr host = {htonl(number)};
    return LOOK_UP(return_host, gethostbyaddr(&host, sizeof host, AF_INET), fields);
}

int64_t smelt_gethostname(char *buffer, int32_t size) {
    return gethostname(buffer, (size_t)size) < 0 ? -errno : (int64_t)strnlen(buffer, (size_t)size);
}

int64_t smelt_getprotobyname(const char *name, int64_t *fields) {
    return return_protocol(getprotobyname(name), fields);
}
int64_t smelt_getprotobynumber(int32_t number, int64_t *fields) {
    return return_protocol(getprotobynumber(number), fields);
}

static const char *or_any(const char *protocol) { return protocol[0] == 0 ? NULL : protocol; }

int64_t smelt_getservbyname(const char *name, const char *protocol, int64_t *fields) {
    return return_service(getservbyname(name, or_any(protocol)), fields);
}

int64_t smelt_getservbyport(int32_t port, const char *protocol, int64_t *fields) {
    if (port < 0 || port > UINT16_MAX) return 0;
    return return_service(getservbyport(htons((uint16_t)port), or_any(protocol)), fields);
}
