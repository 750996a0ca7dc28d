// Sparse products and solves through cuSPARSE or hipSPARSE, whose enumerations have the same numbers.
#include "mkl/gpu_library.hpp"
#include "mkl/sparse/sparse.hpp"

namespace falx::mkl {
namespace {

constexpr int default_algorithm = 0;

using descriptor = std::shared_ptr<void>;

// Describes the operands of one call to the library.
struct operands {
  operands(backend_kind backend, const sparse_matrix &a, const sparse_call &given)
      : functions(*library_for(backend, domain::sparse)), type(data_type_of(a.type)),
        how(static_cast<int>(given.trans)) {
    with_classic_type(a.type, [&]<class T>(T) {
      new (&alpha) T(given.alpha.as<T>());
      new (&beta) T(given.beta.as<T>());
    });
  }

  descriptor make(const char *create, const char *destroy, auto... arguments) const {
    void *made = nullptr;
    invoke(functions.find(create), &made, arguments...);
    return {made, [release = functions.find(destroy)](void *own) { release.call<int>(own); }};
  }

  descriptor describe(const sparse_matrix &a) const {
    const int index_type = a.row_array.is_wide ? 3 : 2, base = static_cast<int>(a.row_array.base);
    const auto with = [&](const char *create, auto... index_types) {
      return make(create, "DestroySpMat", a.rows, a.columns, a.count, a.row_array.data, a.column_array.data,
                  a.values.data, index_types..., base, type);
    };
    return a.is_coo ? with("CreateCoo", index_type) : with("CreateCsr", index_type, index_type);
  }
  descriptor describe_vector(const matrix &x) const {
    return make("CreateDnVec", "DestroyDnVec", x.rows, x.data, type);
  }
  descriptor describe_dense(const matrix &x, bool is_row_major) const {
    return make("CreateDnMat", "DestroyDnMat", x.rows, x.columns, x.step, x.data, type, is_row_major ? 2 : 1);
  }

  void run(gpu_stream &stream, const std::string &name, auto... arguments) const {
    void *handle = stream.handle(domain::sparse);
    size_t bytes = 0;
    invoke(functions.find(name + "_bufferSize"), handle, how, arguments..., type, default_algorithm, &bytes);
    invoke(functions.find(name), handle, how, arguments..., type, default_algorithm, stream.workspace(bytes));
  }

  const library &functions;
  int type, how;
  alignas(16) complex64 alpha, beta; // room for any type
};

template <class Enqueue>
void submit(sequence &work, const sparse_matrix &a, sparse_call given, Enqueue enqueue) {
  work.submit([&](sycl::handler &group) {
    given.in = bound(group, given.in);
    given.out = bound(group, given.out);
    run_on_gpu(work, group, [=, backend = work.backend(), a = bound(group, a)](gpu_stream &stream) {
      enqueue(stream, backend, operands(backend, a, given), a, given);
    });
  });
}

} // namespace

// An analysis is written to by each solve, so every stream has its own.
class analyses {
public:
  struct analysis {
    descriptor matrix, state;
    std::shared_ptr<void> buffer; // freed first, which waits for the device
  };

  std::mutex mutex;
  std::map<std::tuple<const gpu_stream *, transpose, uplo, diag>, analysis> made;
};

std::shared_ptr<analyses> make_analyses() { return std::make_shared<analyses>(); }

void multiply_on_gpu(sequence &work, const sparse_matrix &a, const sparse_call &given) {
  submit(work, a, given,
         [](gpu_stream &stream, backend_kind, const operands &all, const sparse_matrix &a,
            const sparse_call &given) {
           const matrix &in = given.in, &out = given.out;
           if (out.columns == 1 && in.row_step == 1 && out.row_step == 1 && !in.is_conjugated)
             return all.run(stream, "SpMV", &all.alpha, all.describe(a).get(), all.describe_vector(in).get(),
                            &all.beta, all.describe_vector(out).get());
           // `in` is already op(X), in whichever layout that gives.
           const auto is_row_major = [](const matrix &x) { return x.is_row_major; };
           const matrix stored = in.is_conjugated ? transposed(in) : in;
           all.run(stream, "SpMM", static_cast<int>(in.is_conjugated ? transpose::C : transpose::N),
                   &all.alpha, all.describe(a).get(), all.describe_dense(stored, is_row_major(stored)).get(),
                   &all.beta, all.describe_dense(out, is_row_major(out)).get());
         });
}

void solve_on_gpu(sequence &work, const sparse_matrix &a, const sparse_call &given,
                  std::shared_ptr<analyses> kept) {
  submit(work, a, given,
         [kept](gpu_stream &stream, backend_kind backend, const operands &all, const sparse_matrix &a,
                const sparse_call &given) {
           const descriptor in = all.describe_vector(given.in), out = all.describe_vector(given.out);
           const auto call = [&](const char *name, const analyses::analysis &with, auto... rest) {
             invoke(all.functions.find(name), stream.handle(domain::sparse), all.how, &all.alpha,
                    with.matrix.get(), in.get(), out.get(), all.type, default_algorithm, with.state.get(),
                    rest...);
           };
           const std::scoped_lock lock(kept->mutex);
           analyses::analysis &known = kept->made[{&stream, given.trans, given.triangle, given.unit}];
           if (!known.buffer) {
             analyses::analysis fresh{all.describe(a), all.make("SpSV_createDescr", "SpSV_destroyDescr")};
             for (int attribute = 0; int value : {given.triangle == uplo::upper, given.unit == diag::unit})
               invoke(all.functions.find("SpMatSetAttribute"), fresh.matrix.get(), attribute++, &value,
                      sizeof value);
             size_t bytes = 0;
             call("SpSV_bufferSize", fresh, &bytes);
             fresh.buffer = allocate_in_command(backend, bytes);
             call("SpSV_analysis", fresh, fresh.buffer.get());
             known = std::move(fresh);
           }
           call("SpSV_solve", known);
         });
}

} // namespace falx::mkl
