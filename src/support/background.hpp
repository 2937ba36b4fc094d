// Work that nobody waits for, on a few threads that live only while there is some.
#pragma once

#include <functional>

namespace fusefft {

/// False if too much is waiting already. The job must not throw. It may never run, if the process ends first.
bool run_in_background(std::function<void()> job);

/// True within such a job once it is in the way of an exit or a fork, which wait for it. It should then give up.
bool background_job_should_stop();

}  // namespace fusefft
