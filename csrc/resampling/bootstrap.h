/* Fills the fields that n4m_stats_bootstrap and n4m_stats_rank add to a table of scores. */
#ifndef N4M_BOOTSTRAP_H
#define N4M_BOOTSTRAP_H

#include "fields.h"

/* A visitor for n4m_visit_bands on one thread, whose state is a n4m_job with its scores filled. */
n4m_outcome n4m_bootstrap_band(void *job, const n4m_band *band);

#endif
