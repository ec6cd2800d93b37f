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

int64_t smelt_getpwnam(const char *name, int64_t *fields) { return return_user(getpwnam(name), fields); }
int64_t smelt_getpwuid(uint32_t user, int64_t *fields) { return return_user(getpwuid(user), fields); }
int64_t smelt_getgrnam(const char *name, int64_t *fields) { return return_group(getgrnam(name), fields); }
int64_t smelt_getgrgid(uint32_t group, int64_t *fields) { return return_group(getgrgid(group), fields); }

/* These two may wait for a name server. */
#define HOST_BYTES (4 * sizeof(int64_t))

int64_t smelt_gethostbyname(const char *name, int64_t *fields) {
    struct parcel text = pack_text(name), room = room_for(fields, 0, HOST_BYTES);
    int64_t found = AWAY(return_host(gethostbyname(text.bytes), room.bytes));
    unpack_parcel(text, 0);
    unpack_parcel(room, found ? HOST_BYTES : 0);
    return found;
}

int64_t smelt_gethostbyaddr(uint32_t number, int64_t *fields) {
    struct in_addr host = {htonl(number)};
    struct parcel room = room_for(fields, 0, HOST_BYTES);
    int64_t found = AWAY(return_host(gethostbyaddr(&host, sizeof host, AF_INET), room.bytes));
    unpack_parcel(room, found ? HOST_BYTES : 0);
    return found;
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
