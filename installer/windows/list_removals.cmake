# Writes OUTPUT, the NSIS commands that remove the contents of FOLDER by name. What users have put among them stays.

file(GLOB_RECURSE paths LIST_DIRECTORIES ON RELATIVE ${FOLDER} ${FOLDER}/*)
list(SORT paths ORDER DESCENDING) # A folder then comes after its contents.
file(WRITE ${OUTPUT} "")
foreach(path IN LISTS paths)
    set(command Delete)
    if(IS_DIRECTORY ${FOLDER}/${path})
        set(command RMDir)
    endif()
    string(REPLACE "/" "\\" path ${path})
    file(APPEND ${OUTPUT} "${command} \"$INSTDIR\\${path}\"\n")
endforeach()
