((decorated_definition
  (decorator [(identifier) @_decorator (attribute attribute: (_) @_decorator)])
  definition: (function_definition name: (_) @name) @function @stub)
  (#eq? @_decorator "overload"))
(function_definition name: (_) @name) @function
(class_definition name: (_) @name) @class
(assignment right: (assignment left: (identifier) @name)) @variable
(assignment left: (identifier) @name) @variable
(assignment left: (pattern_list (identifier) @name)) @variable
(type_alias_statement . (type [(identifier) @name (generic_type . (identifier) @name)])) @type

[(comment) (string_content)] @prose
[(import_statement) (import_from_statement)] @import
(call function: (_) @call)
(decorator [(identifier) (attribute)] @call)
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @extends))
