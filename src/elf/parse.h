#pragma once

#include "elf/file.h"

/* The result points into `content`, which must be aligned as malloc aligns. */
void elf_parse(struct arena *arena, struct bytes content, struct elf_file *file);
