/* The release of devcheck itself. */
#ifndef DC_OWN_VERSION_H
#define DC_OWN_VERSION_H

#define DC_OWN_VERSION "1.1.0"

#endif
