/* From lines to the rows of the catalog that they mean. */
#pragma once

#include "project/reader.h"

/* The newest build whose name is the line's +tag or a part of it; or NULL. */
const struct build *build_of_tag(struct reader *reader, const struct requirement *line);
/* The one build that pip has under a name such as spconv-cu118, where there are others; or NULL. */
const struct build *build_of_name(struct reader *reader, const struct requirement *line);
/* The name of the build of `package` that a build requires, or NULL if it takes several. */
const char *build_required(struct reader *reader, const struct build *build,
                           const struct package *package);
/* The newest build that the specs admit, for this CUDA and Python. Either may be NULL. */
const struct build *build_matching(struct reader *reader, const struct specs *specs,
                                   const struct package *framework, const char *cuda,
                                   const char *python);
/* The version that a requirement fixes, at least in part; or NULL. */
const char *requirement_pin(const struct requirement *requirement);
/* The first that is no mere constraint and has a name among the patterns; or NULL. */
const struct requirement *requirements_find(const struct requirements *requirements,
                                            bool from_conda, const char *patterns);
/* A build whose wheel has the line's +tag, whatever its row is called; or NULL. */
const struct build *row_with_tag(struct reader *reader, const struct requirement *line);
/* Whether the line names another package than that row's: mmcv 1 has no kernels,
 * unlike mmcv-full. */
bool is_namesake(struct reader *reader, const struct requirement *line, const struct build *build);
/* Whether its name is that of the package's build without CUDA. */
bool is_cpu_package(const struct reader *reader, const struct requirement *line);
