#ifndef CLEAT_WINDOWS_DIRENT_H
#define CLEAT_WINDOWS_DIRENT_H

#define closedir  cleat_posix_closedir
#define dirfd     cleat_posix_dirfd
#define fdopendir cleat_posix_fdopendir
#define opendir   cleat_posix_opendir
#define readdir   cleat_posix_readdir
#define scandir   cleat_posix_scandir

enum { DT_UNKNOWN, DT_REG, DT_DIR, DT_LNK };

struct dirent {
    unsigned char d_type;
    char d_name[3 * 260];
};

typedef struct cleat_listing DIR;

DIR *opendir(const char *path);
DIR *fdopendir(int folder);
struct dirent *readdir(DIR *listing);
int dirfd(DIR *listing);
int closedir(DIR *listing);

/* `filter` must be NULL. */
int scandir(const char *path, struct dirent ***entries, int (*filter)(const struct dirent *),
            int (*compare)(const struct dirent **, const struct dirent **));

#endif
