// The program's own OpenMP, if it has one. Our threads follow its settings.
#pragma once

namespace fusefft {

bool is_in_openmp_region();

/// OpenMP may have bound the thread that started this one to a single place. This lets it use them all.
void leave_openmp_place();

}  // namespace fusefft
