#define _GNU_SOURCE /* NOLINT: for renameat2() */
#include "files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 1 << 16, LARGEST_FILE = 1 << 30 };

/* Returns `succeeded` unless closing fails, and keeps the first error. */
static bool finish(int descriptor, bool succeeded)
{
    int error = errno;
    bool is_closed = close(descriptor) == 0;
    if (!succeeded)
        errno = error;
    return succeeded && is_closed;
}

static bool read_all(int descriptor, char **data, size_t *size)
{
    for (size_t capacity = 0;;) {
        if (*size > LARGEST_FILE) {
            errno = EFBIG;
            return false;
        }
        if (*size == capacity) {
            capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
            char *grown = realloc(*data, capacity);
            if (!grown)
                return false;
            *data = grown;
        }
        ssize_t count = read(descriptor, *data + *size, capacity - *size);
        if (count == 0) {
            (*data)[*size] = '\0';
            return true;
        }
        if (count > 0)
            *size += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
}

bool read_file(const char *path, char **data, size_t *size)
{
    *data = NULL;
    *size = 0;
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    if (descriptor >= 0 && finish(descriptor, read_all(descriptor, data, size)))
        return true;
    free(*data);
    *data = NULL;
    *size = 0;
    return false;
}

static bool write_all(int descriptor, const char *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, data + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return false;
    }
    return true;
}

static bool write_in_place(const char *path, const void *data, size_t size)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    return descriptor >= 0 && finish(descriptor, write_all(descriptor, data, size));
}

static void remove_keeping_errno(const char *path)
{
    int error = errno;
    unlink(path);
    errno = error;
}

/* When one file is renamed over another, ext4 stops to write it out, which takes as long as translating a
 * kernel. To other programs, exchanging the two is as atomic. A power cut soon after may leave the file
 * empty, as it may any new one. */
static bool take_place(const char *temporary, const char *path)
{
#ifdef RENAME_EXCHANGE
    if (renameat2(AT_FDCWD, temporary, AT_FDCWD, path, RENAME_EXCHANGE) == 0) {
        unlink(temporary); /* It has the old contents now. */
        return true;
    }
#endif
    return rename(temporary, path) == 0;
}

static bool replace(const char *path, mode_t mode, const void *data, size_t size)
{
    size_t capacity = strlen(path) + sizeof ".XXXXXX";
    char *temporary = malloc(capacity);
    if (!temporary)
        return false;
    snprintf(temporary, capacity, "%s.XXXXXX", path);
    int descriptor = mkstemp(temporary);
    bool succeeded = false;
    if (descriptor >= 0) {
        succeeded = finish(descriptor, fchmod(descriptor, mode) == 0 && write_all(descriptor, data, size)) &&
                    take_place(temporary, path);
        if (!succeeded)
            remove_keeping_errno(temporary);
    } else if (errno == EACCES || errno == ENAMETOOLONG) { /* The file can be written, but not its folder. */
        succeeded = write_in_place(path, data, size);
    }
    free(temporary);
    return succeeded;
}

bool write_file(const char *path, const void *data, size_t size)
{
    if (strcmp(path, "-") == 0)
        return fflush(stdout) == 0 && write_all(STDOUT_FILENO, data, size);

    struct stat status;
    if (lstat(path, &status) != 0) {
        bool succeeded = write_in_place(path, data, size);
        if (!succeeded)
            remove_keeping_errno(path);
        return succeeded;
    }
    /* Replacing a link, such as /dev/stdout, would cut it from what it leads to. */
    if (!S_ISREG(status.st_mode))
        return write_in_place(path, data, size);
    return access(path, W_OK) == 0 && replace(path, status.st_mode & 0777, data, size);
}

bool is_same_file(const char *first, const char *second)
{
    struct stat a;
    struct stat b;
    if (strcmp(first, "-") == 0 || strcmp(second, "-") == 0)
        return false;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && S_ISREG(a.st_mode) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool has_suffix(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

static void fail_if_output_is_lost(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    fputs("error: cannot write to standard output\n", stderr);
    _Exit(EXIT_FAILURE); /* A handler may not call exit(). */
}

void guard_standard_output(void)
{
    atexit(fail_if_output_is_lost);
}
