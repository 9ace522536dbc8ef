#pragma once

/* For deadlines: it never steps back. */
long long clock_ms(void);
