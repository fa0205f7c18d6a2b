/* A long call reports to these functions of binding/library.py. cffi reads the declarations, since
 * it is given no preprocessor lines, and writes the C side itself. */
#if 0
extern "Python" int32_t is_interrupted(void *state);
extern "Python" int32_t report_progress(void *state, double fraction);
#endif
