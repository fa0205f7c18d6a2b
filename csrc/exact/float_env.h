/* Runs our arithmetic in the default environment, whatever the caller has set: round to nearest,
 * subnormals kept, no traps. */
#ifndef N4M_FLOAT_ENV_H
#define N4M_FLOAT_ENV_H

/* Calls work(argument) in that environment, and then restores the caller's. A call through a
 * pointer is the one barrier that no compiler moves floating-point operations across. */
void n4m_in_default_float_env(void (*work)(void *), void *argument);

#endif
