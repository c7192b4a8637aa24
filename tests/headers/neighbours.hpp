#pragma once

void check_beside_macros_and_other_pipes();
