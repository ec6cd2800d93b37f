(* A continuation runs the top level's later declarations again; closures keep the values of their own turn. *)
val again : int MLton.Cont.t option ref = ref NONE
val reports : (unit -> string) list ref = ref []
val turn = MLton.Cont.callcc (fn k => (again := SOME k; 0))
val cell = ref (turn * 100)
exception Turn
fun report () = (cell := !cell + 1; Int.toString turn ^ ":" ^ Int.toString (!cell))
val () = reports := report :: !reports
val () = if turn < 2 then MLton.Cont.throw (valOf (!again), turn + 1) else ()
val () = app (fn f => print (f () ^ " " ^ f () ^ "\n")) (!reports)
