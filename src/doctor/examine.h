/* Runs the checks on files, folders and the libraries of Python environments. */
#pragma once

#include "doctor/scan.h"
#include "doctor/subject.h"

/* What the import of a framework loads. Does nothing the second time. */
void examine_framework(struct doctor *doctor, struct runtime *runtime, struct framework *framework);
/* One loadable file that the user named. `runtime` is its environment, or NULL. */
void examine_file(struct doctor *doctor, const char *path, struct runtime *runtime);
/* `runtime` is the environment that the scanned folders are in, or NULL. */
void examine_scan(const struct scan *scan, struct runtime *runtime);
/* The environment's packages, its libraries and its JIT caches. */
void examine_environment_files(struct doctor *doctor, struct runtime *runtime);
