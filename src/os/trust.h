/* trust.h: the certificate authorities that TLS peers are checked against. A bundled libcurl knows
 * only Debian's place for them. */
#pragma once
#include <glib.h>

/* The system's file of authorities or, where it has none, the bundle's. Owned; NULL for neither. */
char *smew_trust_file(void);
