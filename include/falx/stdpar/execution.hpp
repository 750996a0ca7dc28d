// What <execution> is under -stdpar: the policies, and every algorithm that takes one.
#pragma once

#include <falx/stdpar/algorithms/elementwise.hpp>
#include <falx/stdpar/algorithms/lifetimes.hpp>
#include <falx/stdpar/algorithms/reductions.hpp>
#include <falx/stdpar/algorithms/scans.hpp>
#include <falx/stdpar/algorithms/searches.hpp>
#include <falx/stdpar/algorithms/selections.hpp>
#include <falx/stdpar/algorithms/sorts.hpp>
