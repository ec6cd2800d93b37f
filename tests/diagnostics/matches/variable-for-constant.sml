val limit = 10
fun describe n =
  case n of
      limit => "at the limit"
    | 0 => "nothing"
    | _ => "something"
