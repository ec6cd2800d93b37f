#ifndef SMELT_EXPORT_H
#define SMELT_EXPORT_H

/* The C side of the attributes `private`, `public` and `external`. */

#define PRIVATE __attribute__((visibility("hidden")))
#define PUBLIC __attribute__((visibility("default")))
#define EXTERNAL PUBLIC

#endif
