--- Calls to the server's commands, which docs/protocol.md describes.
local M = {}

function M.notify(message, level)
  vim.notify('kustomize-ls: ' .. message, level)
end

local function params(command, argument)
  -- An empty table would be sent as a list.
  return { command = 'kustomize-ls.' .. command, arguments = { next(argument) and argument or nil } }
end

--- Runs a command. A failure is shown to the user, and `on_result` is then not called.
function M.execute(client, command, argument, on_result)
  client:request('workspace/executeCommand', params(command, argument), function(err, result)
    if err then
      M.notify(err.message, vim.log.levels.ERROR)
    else
      on_result(result)
    end
  end)
end

--- For command-line completion, which cannot wait for a callback.
function M.labels(client)
  local response = client:request_sync('workspace/executeCommand', params('entryPoints', {}), 1000)
  return vim.tbl_map(function(entry_point)
    return entry_point.label
  end, response and response.result or {})
end

return M
