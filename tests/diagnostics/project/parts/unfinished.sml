(* The library.
structure Library = struct val answer = 42 end
