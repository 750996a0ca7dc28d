configure_file(sycl_gdb.py ${PROJECT_BINARY_DIR}/share/falx/sycl_gdb.py COPYONLY)
install(FILES sycl_gdb.py DESTINATION share/falx)
# gdb runs a library's script unasked only from its own folder, which serves a Falx that is installed in /usr.
set(script ${CMAKE_CURRENT_BINARY_DIR}/libfalx.so.${FALX_ABI}-gdb.py)
file(CREATE_LINK ../../../../falx/sycl_gdb.py ${script} SYMBOLIC)
install(FILES ${script} DESTINATION share/gdb/auto-load/usr/lib)
